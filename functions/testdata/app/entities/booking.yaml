Key: booking
Fields:
  - { Key: from, Type: Integer, Required: true }
  - { Key: to, Type: Integer, Required: true }
