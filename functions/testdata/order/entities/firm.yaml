Key: firm
Fields:
  - { Key: name, Type: String, Required: true, Unique: true }
  - { Key: active, Type: Boolean, Default: true }
  - { Key: saw, Type: String }
