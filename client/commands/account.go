package commands

import (
	"context"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/chronicle/chronicle/client/laptop"
	"github.com/chronicle/chronicle/client/remote"
)

func (a *app) accountCommands() []*cobra.Command {
	return []*cobra.Command{a.tokenCommand()}
}

// remote returns a connection to the server, and never to this machine in its place.
func (a *app) remote() (grpc.ClientConnInterface, error) {
	settings, err := a.settings()
	if err != nil {
		return nil, err
	}
	if settings.Server == "" {
		return nil, laptop.ErrNoServer
	}
	token := func(context.Context) (string, error) { return string(settings.Token), nil }
	return remote.New(settings.Server, token, settings.Timeouts.Request)
}
