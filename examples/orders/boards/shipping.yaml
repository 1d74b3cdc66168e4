Key: shipping
DisplayName: Shipping
Targets: [order]
Statuses:
  - { Key: packing, Kind: Initial }
  - { Key: shipped, Kind: Terminal }
Transitions:
  - { Key: ship, From: packing, To: shipped }
Access:
  - { Role: everyone, Allow: [View, ViewHistory], Inherit: record }
