Key: visit
Fields:
  - { Key: room, Type: Reference, Target: room, Required: true }
  - { Key: trick, Type: String }
