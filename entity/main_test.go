package entity_test

import (
	"testing"

	"github.com/purlin/purlin/internal/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const customers = `
Key: customer
DisplayField: name
Fields:
  - {Key: name, Type: String}
Access:
  - {Role: everyone, Allow: [View, Create], Where: record.CreatedBy == user.Id}
`

const tickets = `
Key: ticket
NumberPrefix: T-
DisplayField: title
Fields:
  - {Key: title, Type: String, Required: true, MaxLength: 20}
  - {Key: code, Type: String, Unique: true}
  - {Key: notes, Type: Text}
  - {Key: qty, Type: Integer}
  - {Key: amount, Type: Decimal, Scale: 4}
  - {Key: urgent, Type: Boolean}
  - {Key: due, Type: Date}
  - {Key: seen, Type: DateTime}
  - {Key: status, Type: Select, Options: [{Key: open}, {Key: closed}], Default: open}
  - {Key: customer, Type: Reference, Target: customer}
  - {Key: assignee, Type: String}
Indexes:
  - Fields: [status, Number]
Rules:
  - {Code: ticket.negative, Check: record.qty == null || record.qty >= 0, Field: qty, Message: No negatives.}
  - {Code: ticket.reopened, Check: "!(old.status == 'closed' && record.status == 'open')", Message: Closed is final.}
Access:
  - {Role: everyone, Allow: [View, Create, Update], Where: record.assignee == user.Id}
`
