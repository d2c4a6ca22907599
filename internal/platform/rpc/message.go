package rpc

import (
	"errors"
	"strings"

	"google.golang.org/grpc/status"
)

// Message returns an error's text without gRPC's framing of the status in it, if there is one.
func Message(err error) string {
	failure, ok := errors.AsType[interface {
		error
		GRPCStatus() *status.Status
	}](err)
	if !ok {
		return err.Error()
	}
	return strings.Replace(err.Error(), failure.Error(), failure.GRPCStatus().Message(), 1)
}
