package sync

import (
	"context"
	"fmt"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/exclusion"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// A pusher uploads a plan's copies in batches.
//
// It guesses that the account has every turn that it acknowledged before, except the last, which
// may have been under way. Where the guess is wrong the server names the turns that it lacks, and
// the copy goes again with those.
type pusher struct {
	*Syncer
	survey   survey
	account  *account
	result   *Result
	progress func(done, total int)

	batch       []parcel
	size        int
	done, total int
	sent        map[string]bool
}

// A parcel is a copy on its way.
type parcel struct {
	id     string
	stamp  *chroniclev1.CopyStamp
	upload *chroniclev1.Upload
	// trimmed is true if the account will have some of the copy's turns without their messages.
	trimmed bool
}

func (p parcel) key() *chroniclev1.CopyKey {
	return &chroniclev1.CopyKey{SessionId: p.id, Source: p.stamp.GetSource(), Machine: p.stamp.GetMachine(), Log: p.stamp.GetLog()}
}

func (p *pusher) push(ctx context.Context) error {
	defer p.account.dropReceipts()
	p.sent = map[string]bool{}
	for _, session := range p.result.Uploads {
		p.total += len(session.GetCopies())
	}
	for _, session := range p.result.Uploads {
		for _, stamp := range session.GetCopies() {
			next := parcel{id: session.GetSessionId(), stamp: stamp}
			before := p.account.Copies[copyName(next.id, stamp)]
			offset := max(0, min(before.Turns, stamp.GetTurnCount())-1)
			if p.survey.owesMessages(before) {
				offset, before.Trimmed = 0, false
			}
			// A write to a session clears the turns staged for it, so a large copy waits for the batch before it.
			up := p.carrierOf(next)
			up.beforeStaging = func() error { return p.flush(ctx, true) }
			upload, err := up.carry(ctx, offset, nil)
			if p.result.Turns += up.turns; status.Code(err) == codes.NotFound {
				continue // deleted since the plan was made
			} else if err != nil {
				return err
			}
			// An import may have taken the session to an excluded place since then. The next sync sees to it.
			described := &chroniclev1.SessionCopies{Agent: session.GetAgent()}
			if exclusion.Describe(described, upload.GetCopy()); p.survey.ruleAgainst(described) != "" {
				continue
			}
			next.upload, next.trimmed = upload, before.Trimmed || up.trimmed
			size := proto.Size(upload)
			if len(p.batch) == limits.BatchUploads || p.size+size > limits.PageBytes {
				if err := p.flush(ctx, true); err != nil {
					return err
				}
			}
			p.batch, p.size = append(p.batch, next), p.size+size
		}
	}
	return p.flush(ctx, false)
}

func (p *pusher) carrierOf(c parcel) *carrier {
	return &carrier{from: p.Local, to: p.Remote, key: c.key(), previews: !p.survey.sendsMessages()}
}

func (p *pusher) flush(ctx context.Context, more bool) error {
	if len(p.batch) == 0 {
		return nil
	}
	batch := p.batch
	p.batch, p.size = nil, 0
	uploads := make([]*chroniclev1.Upload, len(batch))
	for i, parcel := range batch {
		uploads[i] = parcel.upload
	}
	results, err := send(ctx, p.Remote, more, uploads...)
	if err != nil {
		return err
	}
	for i, result := range results {
		if result.GetOutcome() == chroniclev1.UploadOutcome_UPLOAD_OUTCOME_INCOMPLETE {
			if result, err = p.complete(ctx, &batch[i], result.GetMissingTurnHashes(), more); err != nil {
				return err
			}
		}
		if err := p.record(batch[i], result); err != nil {
			return err
		}
	}
	return nil
}

// complete sends a copy again, with the turns that the server named as well as those it was just sent.
func (p *pusher) complete(ctx context.Context, c *parcel, missing []uint64, more bool) (*chroniclev1.UploadResult, error) {
	wanted := map[uint64]bool{}
	for _, hash := range missing {
		wanted[hash] = true
	}
	for _, turn := range c.upload.GetTurns() {
		wanted[turn.GetHash()] = true
	}
	up := p.carrierOf(*c)
	upload, err := up.carry(ctx, 0, wanted)
	if p.result.Turns += up.turns; err != nil {
		return nil, err
	}
	c.trimmed = c.trimmed || up.trimmed
	results, err := send(ctx, p.Remote, more, upload)
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

func (p *pusher) record(c parcel, result *chroniclev1.UploadResult) error {
	name := copyName(c.id, c.stamp)
	switch result.GetOutcome() {
	case chroniclev1.UploadOutcome_UPLOAD_OUTCOME_STORED:
		p.account.Copies[name] = receipt{Digest: c.stamp.GetDigest(), Turns: c.stamp.GetTurnCount(), TurnsDigest: result.GetTurnsDigest(), Trimmed: c.trimmed}
		p.sent[c.id] = true
		p.result.Sent = len(p.sent)
	case chroniclev1.UploadOutcome_UPLOAD_OUTCOME_DELETED:
		p.account.Deleted[c.id] = true
	case chroniclev1.UploadOutcome_UPLOAD_OUTCOME_REJECTED, chroniclev1.UploadOutcome_UPLOAD_OUTCOME_EXCLUDED:
		if result.GetWithdrawn() {
			p.account.Withdrawn[c.id], p.result.Kept[c.id] = true, ReasonWithdrawn
			break
		}
		p.account.Copies[name] = receipt{
			Digest: c.stamp.GetDigest(), Turns: p.account.Copies[name].Turns, Trimmed: p.account.Copies[name].Trimmed,
			Refusal: result.GetReason(), ByRule: result.GetOutcome() == chroniclev1.UploadOutcome_UPLOAD_OUTCOME_EXCLUDED,
		}
		p.result.noteRefusal(c.id, p.account.Copies[name])
	default:
		return fmt.Errorf("session %s changed while it was being sent; sync again", c.id)
	}
	if p.done++; p.progress != nil {
		p.progress(p.done, p.total)
	}
	return nil
}
