from encounters_app.domain.difficulty import XP_BY_CR, Budget, compute_party_budget


def test_party_budget_matches_fifth_edition():
    budgets = """
        50/75/100 100/150/200 150/225/400 250/375/500 500/750/1100 600/1000/1400 750/1300/1700
        1000/1700/2100 1300/2000/2600 1600/2300/3100 1900/2900/4100 2200/3700/4700 2600/4200/5400
        2900/4900/6200 3300/5400/7800 3800/6100/9800 4500/7200/11700 5000/8700/14200
        5500/10700/17200 6400/13200/22000"""
    expected = [Budget(*map(int, budget.split("/"))) for budget in budgets.split()]
    assert [compute_party_budget([level]) for level in range(1, 21)] == expected
    assert compute_party_budget([1, 3]) == Budget(200, 300, 500)


def test_xp_by_challenge_rating_matches_fifth_edition():
    xp = """
        10 25 50 100 200 450 700 1100 1800 2300 2900 3900 5000 5900 7200 8400 10000 11500 13000
        15000 18000 20000 22000 25000 33000 41000 50000 62000 75000 90000 105000 120000 135000
        155000"""
    ratings = ["0", "1/8", "1/4", "1/2", *map(str, range(1, 31))]
    assert [XP_BY_CR[rating] for rating in ratings] == list(map(int, xp.split()))
