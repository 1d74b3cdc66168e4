Key: booking
Fields:
  - { Key: token, Type: String, Required: true }
  - { Key: slot, Type: Integer, Required: true }
Indexes: [{ Fields: [slot] }]
