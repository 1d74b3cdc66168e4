Key: room
Fields:
  - { Key: closed, Type: Boolean }
