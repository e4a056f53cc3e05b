like: zsh
