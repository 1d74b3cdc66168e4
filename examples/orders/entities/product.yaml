Key: product
DisplayName: Product
DisplayTemplate: "{sku} {name}"
Fields:
  - { Key: sku, Type: String, Required: true, Unique: true, Pattern: "[A-Z0-9-]+" }
  - { Key: name, Type: String, Required: true, MaxLength: 200 }
  - { Key: description, Type: Markdown }
  - { Key: price, Type: Decimal, Required: true, Minimum: 0 }
  - { Key: stock, Type: Integer, Required: true, Minimum: 0, Default: 0 }
  - { Key: on_sale, Type: Boolean, Required: true, Default: true }
Search: [sku, name, description]
Access:
  - { Role: sales, Allow: [View] }
  - { Role: accounts, Allow: [View, Create, Update, Archive, Restore, ViewHistory] }
