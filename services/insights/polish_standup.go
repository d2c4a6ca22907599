package insights

import (
	"cmp"
	"context"
	"fmt"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// PolishStandup implements AskService.
func (a *Asker) PolishStandup(ctx context.Context, request *chroniclev1.PolishStandupRequest) (*chroniclev1.PolishStandupResponse, error) {
	standup, err := a.reports.GetStandup(ctx, cmp.Or(request.GetStandup(), &chroniclev1.GetStandupRequest{}))
	if err != nil {
		return nil, err
	}
	response := &chroniclev1.PolishStandupResponse{Standup: standup}
	if a.writer == nil {
		response.Notice = "this is the plain standup, as there is no chat model; set chat.url and chat.model"
	} else if err := a.writer.Polish(ctx, standup.GetItems()); err != nil {
		response.Notice = fmt.Sprintf("this is the plain standup, as the chat model failed: %v", err)
	}
	return response, nil
}
