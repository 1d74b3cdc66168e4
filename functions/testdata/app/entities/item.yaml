Key: item
Fields:
  - { Key: name, Type: String, Required: true }
  - { Key: slug, Type: String }
  - { Key: notes, Type: Text }
  - { Key: qty, Type: Integer }
  - { Key: price, Type: Decimal, Scale: 4 }
  - { Key: fragile, Type: Boolean }
  - { Key: day, Type: Date }
  - { Key: at, Type: DateTime }
  - { Key: size, Type: Select, Options: [{ Key: small }, { Key: extra_large }], Default: small }
  - { Key: room, Type: Reference, Target: room }
Access:
  - { Role: everyone, Allow: [View, Create, Update], Where: record.CreatedBy == user.Id }
