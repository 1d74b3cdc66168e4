Key: transfer
Fields:
  - { Key: token, Type: String, Required: true }
  - { Key: from, Type: Reference, Target: account, Required: true }
  - { Key: to, Type: Reference, Target: account, Required: true }
  - { Key: amount, Type: Integer, Required: true }
