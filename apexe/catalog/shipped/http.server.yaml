summary: Python's module that serves a folder to the network.
does: net unknown
plain: -b --bind ADDRESS
flags:
  -d --directory FOLDER: read tree default=.
operands:
  "[PORT]":
