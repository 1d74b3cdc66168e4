Key: account
Tags: true
Fields:
  - { Key: balance, Type: Integer, Required: true, Minimum: 0 }
