// Package api has what the gRPC services in the folders below it share: errors, page tokens and the
// form in which sessions are sent.
package api

import (
	"errors"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/platform/rpc"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// ErrNoAccounts refuses an RPC about accounts on a server that has none.
var ErrNoAccounts = status.Error(codes.FailedPrecondition, "this server has no authentication, and so no accounts")

// Status gives the store's errors their gRPC codes. Others become INTERNAL on their way out.
func Status(err error) error {
	switch {
	case errors.Is(err, store.ErrNotFound):
		return status.Error(codes.NotFound, "no such session")
	case errors.Is(err, store.ErrCorrupt):
		return rpc.Hide(err, codes.DataLoss, "the store is damaged")
	case errors.Is(err, store.ErrSilent):
		return auth.ErrStoreSilent
	case errors.Is(err, store.ErrFull):
		return status.Error(codes.Unavailable, "the store's disk is full")
	case errors.Is(err, store.ErrUnavailable):
		return rpc.Hide(err, codes.Unavailable, "the store is unavailable; try again")
	}
	return err
}

// Invalid tells the caller what is wrong with their request.
func Invalid(err error) error { return status.Error(codes.InvalidArgument, err.Error()) }
