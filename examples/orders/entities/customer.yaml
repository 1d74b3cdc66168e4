Key: customer
DisplayName: Customer
NumberPrefix: C-
DisplayField: name
Fields:
  - { Key: name, Type: String, Required: true, MaxLength: 200 }
  - { Key: address, Type: Address }
  - { Key: credit_limit, Type: Decimal, Required: true, Minimum: 0, Default: 0 }
Search: [name, address]
Access:
  - { Role: sales, Allow: [View] }
  - { Role: accounts, Allow: [View, Create, Update, Archive, Restore, Merge, ViewHistory] }
