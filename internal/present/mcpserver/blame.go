package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type blameArguments struct {
	Zoned
	Scoped
	Place string `json:"place" jsonschema:"the file's absolute path, with a line or a range if only those matter: /src/shop/round.go:40-52"`
}

func (s *server) addBlame() {
	addTool(s, &mcp.Tool{
		Name: "blame", Title: "Why is this line here?",
		Description: "For each span of a file's lines: its commit, and the past session and turn that wrote it, with what the user asked for.",
	}, func(ctx context.Context, c *call, in blameArguments) error {
		found, err := s.Blame(ctx, in.Place, in.Scope)
		if err != nil {
			return err
		}
		c.Blame(found)
		c.next = "To read a turn, call show with its session's id and the turn's number."
		return nil
	})
}
