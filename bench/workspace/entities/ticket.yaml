Key: ticket
Fields:
  - { Key: title, Type: String, Required: true, MaxLength: 200 }
  - { Key: description, Type: Text }
  - { Key: status, Type: Select, Options: [{ Key: open }, { Key: waiting }, { Key: closed }] }
  - { Key: priority, Type: Integer }
  - { Key: amount, Type: Decimal, Scale: 2 }
  - { Key: urgent, Type: Boolean }
  - { Key: due, Type: DateTime }
  - { Key: customer, Type: Reference, Target: customer }
Indexes:
  - Fields: [CreatedBy, status, due]
Access:
  - { Role: everyone, Allow: [View, Create, Update], Where: record.CreatedBy == user.Id }
