Key: note
Tags: true
Fields:
  - { Key: text, Type: String, Required: true }
