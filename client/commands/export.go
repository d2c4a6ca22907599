package commands

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) exportCommand() *cobra.Command {
	r := &chroniclev1.ListSessionsRequest{Limit: 1000}
	cmd := &cobra.Command{
		Use: "export [ID...]", Short: "Write sessions out, as JSON Lines or Markdown",
		Long: "Write the given sessions or, with none, all that pass the filters.\n" +
			"JSON Lines has everything that is stored, and `chronicle reindex FILE` reads it back.",
		Example:           "  chronicle export --output backup.jsonl\n  chronicle export 7a2f9870 --format markdown",
		ValidArgsFunction: a.completeSession,
	}
	a.filterFlags(cmd, r)
	format := choiceFlag(cmd, "format", "how to write them", "jsonl", "markdown")
	path := cmd.Flags().StringP("output", "o", "", "write to this new `file`, readable by you only")
	cmd.RunE = func(cmd *cobra.Command, ids []string) (err error) {
		history, err := a.history(cmd.Context())
		if err == nil && len(ids) == 0 {
			ids, err = listAll(cmd.Context(), history, r)
		}
		if err != nil {
			return err
		}
		out := bufio.NewWriter(a.stdout)
		if *path != "" {
			file, openErr := os.OpenFile(*path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
			if openErr != nil {
				return openErr
			}
			defer func() { err = errors.Join(err, file.Close()) }()
			out.Reset(file)
		}
		write := func(page *chroniclev1.GetSessionResponse) error { return writeLine(out, page) }
		if format.value == "markdown" && !a.json {
			p := render.Printer{Out: out, Now: a.printer().Now, Dated: true}
			write = func(page *chroniclev1.GetSessionResponse) error {
				p.MarkdownPage(page)
				return nil
			}
		}
		for _, id := range ids {
			if err := eachPage(cmd.Context(), history, &chroniclev1.GetSessionRequest{Id: id}, write); err != nil {
				return err
			}
		}
		return out.Flush()
	}
	return cmd
}

func listAll(ctx context.Context, history grpc.ClientConnInterface, r *chroniclev1.ListSessionsRequest) (ids []string, err error) {
	for {
		page, err := chroniclev1.NewSearchServiceClient(history).ListSessions(ctx, r)
		if err != nil {
			return nil, err
		}
		for _, session := range page.GetSessions() {
			ids = append(ids, session.GetId())
		}
		if r.PageToken = page.GetNextPageToken(); r.GetPageToken() == "" {
			return ids, nil
		}
	}
}

// writeLine writes a page as one SessionTurns. A long session goes on over several lines.
func writeLine(out *bufio.Writer, page *chroniclev1.GetSessionResponse) error {
	encoded, err := protojson.Marshal(&chroniclev1.SessionTurns{Session: page.GetSession(), Turns: page.GetTurns()})
	if err != nil {
		return err
	}
	// protojson varies its spacing from build to build.
	var line bytes.Buffer
	if err := json.Compact(&line, encoded); err != nil {
		return err
	}
	writeJSON(out, line.Bytes())
	return nil
}
