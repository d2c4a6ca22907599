package sync

import (
	"cmp"
	"fmt"
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/exclusion"
)

// ReasonWithdrawn is the reason given for a session that was withdrawn, and that no exclusion covers.
const ReasonWithdrawn = "withdrawn"

// PreviewsNotice explains a plan that is PreviewsOnly.
const PreviewsNotice = "Your account gets only the start of each prompt and response. `chronicle sync --yes` sends whole conversations, now and later."

// A Plan is what the account lacks, and what it has to lose.
type Plan struct {
	// Uploads are the sessions that are new or have changed, each with only the copies that have.
	Uploads []*chroniclev1.SessionCopies
	// Deletions are the ids of sessions whose deletion has not reached the account.
	Deletions []string
	// Withdrawals says, by session id, why a session is to be taken out of the account.
	Withdrawals map[string]string
	// Kept says, by session id, why a session that the account does not have stays on this machine.
	Kept map[string]string
	// Refused says, by session id, what fault the server found with a session as it is now.
	Refused map[string]string
	// PreviewsOnly is true if the account would take whole conversations, and the person has yet to agree.
	PreviewsOnly bool
}

// Backlog is the number of sessions that the plan would send or remove.
func (p Plan) Backlog() int { return len(p.Uploads) + len(p.Deletions) + len(p.Withdrawals) }

// A survey is all that a plan is made from.
type survey struct {
	account *account
	local   []*chroniclev1.SessionCopies
	// remote is the account's inventory, if it was asked for.
	remote []*chroniclev1.SessionCopies
	// deleted and withdrawn are the ids of the sessions that the person has removed from the account.
	deleted, withdrawn map[string]bool
	own, policy        *chroniclev1.Exclusions
	machine            string
	// keepsMessages is true if the server does, and agreedToMessages if the person lets them go there.
	keepsMessages, agreedToMessages bool
}

func (v survey) sendsMessages() bool { return v.keepsMessages && v.agreedToMessages }

// owesMessages reports whether a copy has to go again from its first turn, because its messages may now go too.
func (v survey) owesMessages(r receipt) bool { return r.Trimmed && v.sendsMessages() }

func (v survey) plan() Plan {
	p := Plan{Withdrawals: map[string]string{}, Kept: map[string]string{}, Refused: map[string]string{}}
	p.PreviewsOnly = v.keepsMessages && !v.agreedToMessages
	for id := range v.deleted {
		if !v.account.Deleted[id] {
			p.Deletions = append(p.Deletions, id)
		}
	}
	v.planWithdrawals(&p)
	sent := v.account.sent()
	for _, session := range v.local {
		id := session.GetSessionId()
		if session.GetDeleted() || v.isDeleted(id) {
			continue
		}
		switch rule := v.ruleAgainst(session); {
		case rule != "" && (sent[id] || p.Withdrawals[id] != ""):
			p.Withdrawals[id] = rule
		case p.Withdrawals[id] != "":
		case rule != "" || v.account.Withdrawn[id]:
			p.Kept[id] = cmp.Or(rule, ReasonWithdrawn)
		default:
			v.planUpload(&p, session)
		}
	}
	return p
}

func (v survey) isDeleted(id string) bool { return v.deleted[id] || v.account.Deleted[id] }

// planWithdrawals adds those that the person asked for, and those that only the account's inventory shows to be due.
func (v survey) planWithdrawals(p *Plan) {
	for id := range v.withdrawn {
		if !v.account.Withdrawn[id] && !v.isDeleted(id) {
			p.Withdrawals[id] = ReasonWithdrawn
		}
	}
	local := byID(v.local)
	madeHere := func(stamp *chroniclev1.CopyStamp) bool { return stamp.GetMachine() == v.machine }
	for _, theirs := range v.remote {
		id := theirs.GetSessionId()
		if len(theirs.GetCopies()) == 0 || v.isDeleted(id) {
			continue
		}
		// The person's exclusions are settings of this machine, and leave alone what only others have seen.
		reason := v.policyAgainst(theirs)
		if ours := local[id]; len(ours.GetCopies()) > 0 || slices.ContainsFunc(theirs.GetCopies(), madeHere) {
			reason = cmp.Or(v.ruleAgainst(ours), v.ruleAgainst(theirs))
		}
		if reason == "" && isWithdrawn(theirs) {
			reason = ReasonWithdrawn // and that was cut off before the end
		}
		if reason != "" {
			p.Withdrawals[id] = reason
		}
	}
}

func (v survey) planUpload(p *Plan, session *chroniclev1.SessionCopies) {
	id := session.GetSessionId()
	changed := &chroniclev1.SessionCopies{SessionId: id, Agent: session.GetAgent(), Cwd: session.GetCwd(), Repositories: session.GetRepositories()}
	for _, stamp := range session.GetCopies() {
		if r := v.account.Copies[copyName(id, stamp)]; r.Digest != stamp.GetDigest() || v.owesMessages(r) && r.Refusal == "" {
			changed.Copies = append(changed.Copies, stamp)
		} else {
			p.noteRefusal(id, r)
		}
	}
	// With no turns there is no agent or repository to hold the exclusions against.
	if len(changed.GetCopies()) > 0 && session.GetAgent() != "" {
		p.Uploads = append(p.Uploads, changed)
	}
}

func (p *Plan) noteRefusal(id string, r receipt) {
	if r.ByRule {
		p.Kept[id] = r.Refusal
	} else if r.Refusal != "" {
		p.Refused[id] = r.Refusal
	}
}

// ruleAgainst says which exclusion covers a session, or returns "" if none does.
func (v survey) ruleAgainst(session *chroniclev1.SessionCopies) string {
	if rule := exclusion.Reason(v.own, session); rule != "" {
		return "you exclude " + rule
	}
	return v.policyAgainst(session)
}

func (v survey) policyAgainst(session *chroniclev1.SessionCopies) string {
	if rule := exclusion.Reason(v.policy, session); rule != "" {
		return "your organisation excludes " + rule
	}
	return ""
}

// rulesDigest changes when the exclusions do.
func (v survey) rulesDigest() string {
	var all []string
	for _, rules := range []*chroniclev1.Exclusions{v.own, v.policy} {
		all = append(all, fmt.Sprintf("%q", [][]string{rules.GetRepositories(), rules.GetFolders(), rules.GetAgents()}))
	}
	return digest(fmt.Sprint(all))
}
