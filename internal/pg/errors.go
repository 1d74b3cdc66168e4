package pg

import (
	"context"
	"errors"
	"io"
	"net"

	"github.com/jackc/pgx/v5/pgconn"
)

// The SQLSTATE codes that Purlin acts on.
const (
	CachedPlanChanged    = "0A000"
	BadCharacter         = "22021"
	BadUnicodeEscape     = "22P05"
	NotNullViolation     = "23502"
	ForeignKeyViolation  = "23503"
	UniqueViolation      = "23505"
	SerializationFailure = "40001"
	Deadlock             = "40P01"
	LimitExceeded        = "54000"
	LockNotAvailable     = "55P03"
	QueryCanceled        = "57014"
)

// Failure returns the server's report in err. It is empty, never nil, if err holds none.
func Failure(err error) *pgconn.PgError {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure
	}
	return &pgconn.PgError{}
}

// IsDisconnect reports whether err means that a connection failed or ended.
func IsDisconnect(err error) bool {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return false
	}
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[*net.OpError](err)
	return connecting || network || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) ||
		errors.Is(err, pgconn.ErrConnClosed) || Failure(err).SeverityUnlocalized == "FATAL"
}

// IsViolation reports whether the server refused a row for a constraint or for its size.
func IsViolation(err error) bool {
	code := Failure(err).Code
	return code == UniqueViolation || code == ForeignKeyViolation || code == LimitExceeded
}
