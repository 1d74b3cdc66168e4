Key: payment
DisplayName: Payment
NumberPrefix: P-
Fields:
  - { Key: order, Type: Reference, Target: order, Required: true }
  - { Key: amount, Type: Decimal, Required: true }
  - { Key: note, Type: String, Required: true }
Access:
  - { Role: accounts, Allow: [View, ViewHistory] }
