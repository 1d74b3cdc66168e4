Key: use
Fields:
  - { Key: part, Type: Reference, Target: part, Required: true, Eligible: target.price > 0 }
  - { Key: at, Type: DateTime }
  - { Key: cost, Type: Decimal }
  - { Key: extras, Type: Table, Fields: [{ Key: part, Type: Reference, Target: part }] }
