like: pnpm
flags:
  -e --eval CODE: code
  -p --print CODE: code
