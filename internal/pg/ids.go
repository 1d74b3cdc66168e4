package pg

import (
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

// registerIDs lets a uuid.UUID travel as its 16 bytes. Left alone, pgx would go through its text.
func registerIDs(types *pgtype.Map) {
	types.RegisterType(&pgtype.Type{Name: "uuid", OID: pgtype.UUIDOID, Codec: idCodec{}})
}

type idCodec struct{ pgtype.UUIDCodec }

func (c idCodec) PlanEncode(types *pgtype.Map, oid uint32, format int16, v any) pgtype.EncodePlan {
	if _, ok := v.(uuid.UUID); ok && format == pgtype.BinaryFormatCode {
		return idPlan{}
	}
	return c.UUIDCodec.PlanEncode(types, oid, format, v)
}

type idPlan struct{}

// Encode binds the zero id as NULL.
func (idPlan) Encode(v any, buf []byte) ([]byte, error) {
	id, _ := v.(uuid.UUID)
	if id == uuid.Nil {
		return nil, nil
	}
	return append(buf, id[:]...), nil
}

// EachID makes the reader of a queued query whose one column is an id.
func EachID(found func(uuid.UUID)) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		for rows.Next() {
			found(uuid.UUID(rows.RawValues()[0]))
		}
		return rows.Err()
	}
}
