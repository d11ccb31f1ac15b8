from forensics.api.extract import extract


def test_real_transcripts_are_read_whole_and_their_coding_talk_claims_nothing(shared):
    result = extract(shared / "acceptance" / "cases" / "public" / "transcripts")
    assert (len(result.runs), result.problems) == (len(result.inputs), ())
    assert [run.paths for run in result.runs if run.records.unknown] == []
    assert [finding for finding in result.findings if finding.basis == "claimed"] == []
