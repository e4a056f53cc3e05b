summary: Run one of BusyBox's programs.
like: nohup
