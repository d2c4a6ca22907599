package gateway

import (
	"net/http"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/platform/rpc"
	"github.com/chronicle/chronicle/internal/present/mcpserver"
	"github.com/chronicle/chronicle/services/gateway/internal/web"
)

// A Laptop is the machine of a gateway that one person opens by a link with the token in it.
type Laptop = web.Laptop

// pages is the web view. Its visitors are held to the same rate as the API's callers.
func (g *gateway) pages() http.Handler {
	return web.New(web.Options{
		Services: g.Services, Verifier: auth.VerifierFunc(g.verify), Attempt: g.failures.attempt,
		NoAccounts: g.NoAccounts, Provider: g.Provider, Laptop: g.Laptop, Now: time.Now,
	})
}

// mcp is the MCP server, on streamable HTTP.
func (g *gateway) mcp() http.Handler {
	return mcpserver.Handler(mcpserver.Options{Services: g.Services, Now: time.Now, Explain: func(err error) string {
		if code := status.Code(err); code == codes.Unavailable || code == codes.DeadlineExceeded {
			return rpc.Message(err) + "; try again shortly, and tell whoever runs the server if it goes on"
		}
		return rpc.Message(err)
	}})
}
