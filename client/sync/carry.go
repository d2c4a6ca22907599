package sync

import (
	"context"
	"fmt"
	"slices"

	"google.golang.org/grpc"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/conversation"
)

// A carrier takes a copy from one store to another.
type carrier struct {
	from, to grpc.ClientConnInterface
	key      *chroniclev1.CopyKey
	// previews is true if the turns go without their messages.
	previews bool
	// beforeStaging, if it is set, is called before a page is staged.
	beforeStaging func() error

	// turns counts those that were carried, and trimmed is true if any had to leave its messages behind.
	turns   int
	trimmed bool
}

// carry returns the upload of the copy with its turns from the offset on, or only the wanted ones.
// All but the last page of those are staged first.
func (c *carrier) carry(ctx context.Context, offset int32, wanted map[uint64]bool) (*chroniclev1.Upload, error) {
	for {
		page, err := chroniclev1.NewSearchServiceClient(c.from).GetCopy(ctx, &chroniclev1.GetCopyRequest{Key: c.key, Offset: offset})
		if err != nil {
			return nil, err
		}
		offset += int32(len(page.GetTurns()))
		last := len(page.GetTurns()) == 0 || int(offset) >= len(page.GetCopy().GetTurnHashes())
		upload := &chroniclev1.Upload{Copy: page.GetCopy(), Turns: slices.DeleteFunc(page.GetTurns(), func(turn *chroniclev1.Turn) bool {
			return wanted != nil && !wanted[turn.GetHash()]
		})}
		for _, turn := range upload.GetTurns() {
			if c.turns++; c.previews {
				c.trimmed = c.trimmed || len(turn.GetMessages()) > 0
				conversation.KeepPreviews(turn)
			}
		}
		if last {
			return upload, nil
		} else if len(upload.GetTurns()) == 0 {
			continue
		}
		if c.beforeStaging != nil {
			if err := c.beforeStaging(); err != nil {
				return nil, err
			}
		}
		// A refusal of this part is given again for the whole.
		upload.Staged, upload.Copy.TurnHashes = true, nil
		if _, err := send(ctx, c.to, true, upload); err != nil {
			return nil, err
		}
	}
}

func send(ctx context.Context, to grpc.ClientConnInterface, more bool, uploads ...*chroniclev1.Upload) ([]*chroniclev1.UploadResult, error) {
	reply, err := chroniclev1.NewIngestServiceClient(to).UploadSessions(ctx, &chroniclev1.UploadSessionsRequest{Uploads: uploads, More: more})
	if err == nil && len(reply.GetResults()) != len(uploads) {
		err = fmt.Errorf("the server answered for %d of %d uploads", len(reply.GetResults()), len(uploads))
	}
	return reply.GetResults(), err
}
