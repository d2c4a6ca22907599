package commands

import (
	"context"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) showCommand() *cobra.Command {
	r := &chroniclev1.GetSessionRequest{}
	cmd := &cobra.Command{
		Use: "show ID", Short: "Show a session", Long: "Show a session and its turns. The start of its id is enough.",
		Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeSession,
	}
	a.queryFlags(cmd)
	cmd.Flags().StringVar(&r.Owner, "owner", "", "show a session that the user with this `name` shares with you")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		history, err := a.history(cmd.Context())
		if err != nil {
			return err
		}
		whole := &chroniclev1.GetSessionResponse{}
		r.Id = args[0]
		err = eachPage(cmd.Context(), history, r, func(page *chroniclev1.GetSessionResponse) error {
			whole.Session, whole.Turns = page.GetSession(), append(whole.Turns, page.GetTurns()...)
			return nil
		})
		if err != nil {
			return err
		}
		return a.print(whole, func(p render.Printer) {
			p.Session(whole.GetSession())
			for _, turn := range whole.GetTurns() {
				p.Turn(turn)
			}
		})
	}
	return cmd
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
