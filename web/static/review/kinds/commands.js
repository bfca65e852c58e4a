// Findings and marks about what commands did.


export const findings = {
};

export const marks = {};
