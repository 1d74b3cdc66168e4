Key: part
ManualOrder: true
Parent: group
Fields:
  - { Key: sku, Type: String, Required: true, Unique: true }
  - { Key: name, Type: String, RequiredWhen: record.price > 100 }
  - { Key: price, Type: Decimal, Minimum: 0 }
  - { Key: gross, Type: Decimal, Computed: record.price * 2, ReadOnly: true }
  - { Key: group, Type: Reference, Target: part }
  - { Key: uses, Type: InverseReference, Target: use, Via: part }
Search: [name]
