package laptop

import (
	"errors"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/internal/host"
)

// Damaged reports whether an error means that a store cannot be read.
func Damaged(err error) bool {
	return errors.Is(err, host.ErrDamaged) || status.Code(err) == codes.DataLoss
}

// Explain words an error for a person, with the next step where there is one.
func Explain(err error) string {
	text := err.Error()
	if failure, ok := errors.AsType[interface {
		error
		GRPCStatus() *status.Status
	}](err); ok {
		text = strings.Replace(text, failure.Error(), failure.GRPCStatus().Message(), 1)
	}
	switch {
	case Damaged(err):
		return text + "; run `chronicle reindex` to repair it"
	case status.Code(err) == codes.Unauthenticated && !strings.Contains(text, "chronicle login"):
		return text + "; run `chronicle login`, or check CHRONICLE_TOKEN"
	}
	return text
}
