package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// mostTurns is how many turns one result has, if they are short enough.
const mostTurns = 30

type showArguments struct {
	ID    string `json:"id" jsonschema:"the session's id, or its start"`
	Turn  int32  `json:"turn,omitempty" jsonschema:"the number of the first turn to return; 1 by default"`
	Owner string `json:"owner,omitempty" jsonschema:"whose it is, for a session that someone has shared"`
	Zoned
}

func (s *server) addShow() {
	addTool(s, &mcp.Tool{
		Name: "show", Title: "Read a past session",
		Description: "Read a past session: its prompts, responses, commands, files and pull requests, a few turns at a time.",
	}, func(ctx context.Context, c *call, in showArguments) error {
		request := &chroniclev1.GetSessionRequest{Id: in.ID, Owner: in.Owner, StartIndex: max(in.Turn, 1) - 1, Limit: mostTurns}
		page, err := chroniclev1.NewSearchServiceClient(s.Services).GetSession(ctx, request)
		if err != nil {
			return err
		}
		c.Session(page.GetSession())
		total, last := page.GetSession().GetTurnCount(), int32(0)
		for _, turn := range page.GetTurns() {
			var text strings.Builder
			aside := c.Printer
			aside.Out = &text
			aside.Turn(turn)
			if last > 0 && c.printed.Len()+text.Len() > mostBytes {
				break
			}
			c.printed.WriteString(text.String())
			last = turn.GetIndex() + 1
		}
		switch {
		case last == 0:
			c.next = fmt.Sprintf("The last turn is number %d.", total)
		case last < total:
			c.next = fmt.Sprintf("There are %d turns. For more, call show again with turn = %d.", total, last+1)
		}
		return nil
	})
}
