package commands

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
	"github.com/chronicle/chronicle/internal/session/limits"
)

func (a *app) showCommand() *cobra.Command {
	r := &chroniclev1.GetSessionRequest{}
	cmd := &cobra.Command{
		Use: "show ID", Short: "Show a session", Long: "Show a session and its turns. The start of its id is enough.",
		Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeSession,
	}
	a.queryFlags(cmd)
	cmd.Flags().StringVar(&r.Owner, "owner", "", "show a session that the user with this `name` shares with you")
	var turn, message uint32
	cmd.Flags().Uint32Var(&turn, "turn", 0, "show only the turn with this `number`")
	cmd.Flags().Uint32Var(&message, "message", 0, "begin that turn at the message with this `number`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if message > 0 && turn == 0 {
			return errors.New("--message needs --turn")
		}
		history, err := a.history(cmd.Context())
		if err != nil {
			return err
		}
		r.Id = args[0]
		shown, err := readTurns(cmd.Context(), history, r, int32(min(turn, limits.SessionTurns+1)))
		if err != nil {
			return err
		}
		return a.print(shown, func(p render.Printer) {
			p.Session(shown.GetSession())
			for _, turn := range shown.GetTurns() {
				p.TurnFrom(turn, max(int(message), 1)-1)
			}
		})
	}
	return cmd
}

// readTurns returns a session with the turn that has a number, or with all of them if that is 0.
func readTurns(ctx context.Context, history grpc.ClientConnInterface, r *chroniclev1.GetSessionRequest, number int32) (*chroniclev1.GetSessionResponse, error) {
	read := &chroniclev1.GetSessionResponse{}
	if number == 0 {
		return read, eachPage(ctx, history, r, func(page *chroniclev1.GetSessionResponse) error {
			read.Session, read.Turns = page.GetSession(), append(read.Turns, page.GetTurns()...)
			return nil
		})
	}
	r.StartIndex, r.Limit = number-1, 1
	page, err := chroniclev1.NewSearchServiceClient(history).GetSession(ctx, r)
	if read.Session, read.Turns = page.GetSession(), page.GetTurns(); err == nil && len(read.GetTurns()) == 0 {
		err = fmt.Errorf("the session has %s", render.Count(read.GetSession().GetTurnCount(), "turn"))
	}
	return read, err
}

// eachPage calls visit with every page of a session's turns. It changes the request.
func eachPage(ctx context.Context, history grpc.ClientConnInterface, r *chroniclev1.GetSessionRequest, visit func(*chroniclev1.GetSessionResponse) error) error {
	for {
		page, err := chroniclev1.NewSearchServiceClient(history).GetSession(ctx, r)
		if err != nil {
			return err
		}
		if err := visit(page); err != nil || page.GetNextPageToken() == "" {
			return err
		}
		r.Id, r.PageToken = page.GetSession().GetId(), page.GetNextPageToken()
	}
}

// session finds one of the caller's sessions by the start of its id.
func session(ctx context.Context, history grpc.ClientConnInterface, prefix string) (*chroniclev1.Session, error) {
	found, err := chroniclev1.NewSearchServiceClient(history).GetSession(ctx, &chroniclev1.GetSessionRequest{Id: prefix, Limit: 1})
	return found.GetSession(), err
}
