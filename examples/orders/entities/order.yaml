Key: order
DisplayName: Order
NumberPrefix: O-
Fields:
  - { Key: customer, Type: Reference, Target: customer, Required: true }
  - Key: status
    Type: Select
    Options: [{ Key: draft }, { Key: confirmed }, { Key: paid }, { Key: cancelled }]
    Required: true
    Default: draft
  - Key: invoice
    Type: String
    Series:
      Pattern: "INV-{Year}-{Number:4}"
      Yearly: true
      Gapless: true
      When: record.status == 'confirmed'
  - Key: lines
    Type: Table
    RequiredWhen: record.status == 'confirmed'
    EditableWhen: record.invoice == null
    Fields:
      - { Key: product, Type: Reference, Target: product, Required: true, Eligible: target.on_sale }
      - { Key: quantity, Type: Integer, Required: true, Minimum: 1 }
      - { Key: price, Type: Decimal, Required: true, Minimum: 0 }
      - { Key: amount, Type: Decimal, ReadOnly: true, Computed: row.quantity * row.price }
  - { Key: total, Type: Decimal, Required: true, ReadOnly: true, Computed: "sum(record.lines, .amount)" }
Changes:
  # A line keeps the price of the day on which it got its product, unless someone writes another.
  - { Field: lines.price, Value: row.product.price, When: row.product != old.product }
Rules:
  - Code: order.invoiced
    Check: record.invoice == null || record.status != 'draft'
    Field: status
    Message: An order that has an invoice cannot become a draft again.
Indexes:
  - Fields: [customer, status]
Search: [invoice, customer.name, lines.product.name]
Access:
  - Role: sales
    Allow: [View, ViewHistory]
  - Role: sales
    Allow: [Create, Update]
    Where: record.status != 'paid'
  - Role: accounts
    Allow: [View, Update, ViewHistory]
