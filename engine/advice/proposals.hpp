// Each of these changes copies of a subject in one way, and adds what gains or is forbidden.
#pragma once

#include "engine/advice/subject.hpp"

namespace cyclecast {

void propose_blocking(const AdviceSubject& subject, const Spot& spot, Findings& findings);
void propose_interchange(const AdviceSubject& subject, const Spot& spot, Findings& findings);
void propose_non_temporal_stores(const AdviceSubject& subject, const Spot& spot, Findings& findings);
// Vectorisation, recurrences, divides and math calls.
void propose_core_changes(const AdviceSubject& subject, Findings& findings);
void propose_padding(const AdviceSubject& subject, Findings& findings);
void propose_single_precision(const AdviceSubject& subject, Findings& findings);
void propose_fusion(const AdviceSubject& subject, Findings& findings);

}  // namespace cyclecast
