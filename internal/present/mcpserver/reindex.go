package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type reindexArguments struct {
	Force bool `json:"force,omitempty" jsonschema:"read every log again, changed or not"`
}

func (reindexArguments) zone() string { return "" }

func (s *server) addReindex() {
	addTool(s, &mcp.Tool{
		Name: "reindex", Title: "Import the agents' logs",
		Description: "Import this machine's session logs, check the store, and sync. The other tools are up to date without it.",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true},
	}, func(ctx context.Context, c *call, in reindexArguments) error {
		return s.Reindex(ctx, in.Force, c.Printer)
	})
	s.addPrompt("reindex", "Import this machine's logs, and sync",
		"call Chronicle's reindex tool, and say what it imported and which logs, if any, it could not read.")
}
