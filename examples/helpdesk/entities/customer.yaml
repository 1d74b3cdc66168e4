Key: customer
DisplayName: Customer
NumberPrefix: C-
DisplayField: name
Fields:
  - { Key: name, Type: String, Required: true, MaxLength: 200 }
  - { Key: email, Type: String, Unique: true, MaxLength: 254 }
  - { Key: suspended, Type: Boolean, Required: true, Default: false }
Access:
  - { Role: everyone, Allow: [View] }
  - { Role: agent, Allow: [Create, Update, Archive, Restore, ViewHistory] }
