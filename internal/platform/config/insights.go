package config

// Insights is how reports put a price on usage, and how they protect the people in a team.
type Insights struct {
	PricesFile string  `yaml:"prices_file"`
	Billing    Billing `yaml:"billing"`
	// RefreshedPrices is where `chronicle prices refresh` writes. It follows from the data folder, and is not a setting.
	RefreshedPrices string `yaml:"-" env:"-"`
	// MinTeamSize is the fewest people that a figure in a team's report may stand for.
	MinTeamSize int `yaml:"min_team_size"`
	// ReportMB is the most memory, in MiB, that the turns of one report may take on a server, or zero for no limit.
	ReportMB int `yaml:"report_mb"`
}

// Billing is how work is paid for since Copilot began to bill by the token.
type Billing string

// The values of Billing.
const (
	// BillingAuto goes by what each log shows, and else by AI credits.
	BillingAuto Billing = "auto"
	// BillingPremiumRequests is for annual plans, whose logs can show credits that were never billed.
	BillingPremiumRequests Billing = "premium-requests"
)

func (i Insights) validate(v *faults) {
	v.check(i.Billing == BillingAuto || i.Billing == BillingPremiumRequests, "insights.billing", "must be %s or %s", BillingAuto, BillingPremiumRequests)
	v.check(i.MinTeamSize >= 2, "insights.min_team_size", "must be at least 2")
	v.check(i.ReportMB >= 0 && i.ReportMB <= 1<<20, "insights.report_mb", "must be from 0 to %d", 1<<20)
}
