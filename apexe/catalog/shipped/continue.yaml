summary: Go on with a loop's next round.
like: test
