like: dos2unix
