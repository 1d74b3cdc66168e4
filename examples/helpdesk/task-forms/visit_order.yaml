Key: visit_order
Fields:
  - { Key: address, Type: String, Required: true }
