- Id: accounts
  Name: Accounts
  Permissions: [orders.credit]
- Id: sales
  Name: Sales
  Permissions: [orders.credit, orders.fulfil]
