package mcpserver

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/filter"
)

func (s *server) addStandup() {
	addTool(s, &mcp.Tool{
		Name: "standup", Title: "Write a standup",
		Description: "What the user finished, has in progress and explored, by repository and branch. The last 24 hours by default.",
	}, func(ctx context.Context, c *call, in Filter) error {
		standup, err := chroniclev1.NewInsightsServiceClient(s.Services).GetStandup(ctx, filter.Apply(in.fields(c.tz), &chroniclev1.GetStandupRequest{}))
		if err != nil {
			return err
		}
		c.Standup(standup)
		if len(standup.GetItems()) == 0 {
			c.Printf("Nothing in this period.")
		}
		if last := standup.GetLastActiveTime(); last != nil {
			c.next = "For the last active day, call standup with since = " + last.AsTime().In(c.Now.Location()).Format(time.DateOnly) + "."
		}
		return nil
	})
	s.addPrompt("standup", "What you did, what is in progress and what you explored",
		"call Chronicle's standup tool, and show the standup as it is, ready to paste into a chat.", sinceArgument)
}
