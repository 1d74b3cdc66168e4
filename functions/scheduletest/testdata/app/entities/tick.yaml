Key: tick
Fields:
  - { Key: name, Type: String }
  - { Key: slot, Type: DateTime }
