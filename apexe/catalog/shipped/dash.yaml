like: sh
