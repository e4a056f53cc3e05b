like: vim
