like: shutdown
